Feature: Notes

  Scenario: Saving creates a note
    Given The activity is TextNote
    When The save button is clicked
    Then A Note is created

  Scenario: A saved note is listed by its title
    When I type "Milk" into "Title"
    And I tap "Save"
    Then I see "Note saved" within 2 seconds
    And I see "Milk"

  @farlead.8
  Scenario: The sketch palette has black
    Given I am on the "Sketch" screen
    When I tap "Palette"
    Then I see "Black"

  @farlead.9
  Scenario: A cancelled note is not created
    When I type "Draft" into "Title"
    And I tap "Cancel"
    Then I am on the "Notes" screen
    And I do not see "Draft"

  Scenario: Notes outlive a restart
    Given I write a note called "Milk"
    When I restart the app
    Then I see "Milk"

  @always
  Scenario: Saving works whatever is there already
    When I write a note called "Milk"
    Then I see "Milk"
