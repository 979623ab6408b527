Feature: First steps
{% if is_sample %}

  Scenario: A saved note is listed
    When I type "Milk" into "Title"
    And I tap "Save"
    Then I see "Milk"
    And I see "1 note"
{% else %}

  # This shows only that the app starts. Replace it with what your app should do, such as:
  #
  #   Scenario: A saved note is listed
  #     When I type "Milk" into "Title"
  #     And I tap "Save"
  #     Then I see "Milk"
  #
  # `gherkin2ltl studio` records steps as you point at the app, and `gherkin2ltl phrases` lists all that you can write.
  Scenario: The app starts
    When I launch the app
    Then I do not see "Not Found"
    And I do not see "Internal Server Error"
{% endif %}
