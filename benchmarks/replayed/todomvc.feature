Feature: TodoMVC

  Background:
    Given I type "Milk" into "What needs to be done?" and press Enter

  @reads
  Scenario: A todo is added
    When I type "Eggs" into "What needs to be done?" and press Enter
    Then I see "Eggs" and "2 items left"

  @reads
  Scenario: A filter hides a todo
    When I tap the "Completed" link
    Then I do not see "Milk"

  @reads
  Scenario: A draft survives a change of filter
    When I type "draft" into "What needs to be done?"
    And I tap the "Active" link
    Then the "What needs to be done?" field still contains "draft"

  @reads
  Scenario: An emptied todo is removed
    When I type "Eggs" into "What needs to be done?" and press Enter
    And I double tap "Milk"
    And I clear the focused field
    And I press Enter
    Then I see "1 item left"

  @reads
  Scenario: A todo is deleted
    When I tap "destroy" in the row with "Milk"
    Then I do not see "Milk"
