Feature: TodoMVC

  Scenario: A todo is added
    When I type "Milk" into "What needs to be done?"
    And I press Enter
    Then I see "Milk"
    And I see "1 item left"
    And I do not see "{{"

  Scenario: The filters appear
    When I type "Milk" into "What needs to be done?"
    And I press Enter
    Then I see the "Active" link

  Scenario: A draft survives a change of filter
    Given I see "Active"
    When I type "draft" into "What needs to be done?"
    And I tap "Active"
    Then the "What needs to be done?" field contains "draft"

  Scenario: A todo that is edited to nothing is removed
    When I type "Milk" into "What needs to be done?" and press Enter
    And I type "Eggs" into "What needs to be done?" and press Enter
    And I double tap "Milk"
    And I clear the focused field
    And I press Enter
    Then I see "1 item left"

  Scenario: A todo is deleted
    When I type "Milk" into "What needs to be done?" and press Enter
    And I tap "destroy" in the row with "Milk"
    Then I do not see "Milk"
