Feature: Each kind of witness
  Scenario: A stated formula
    Then the formula holds:
      """
      F([screen ~ "About"] & X([action = back] & [screen ~ "Notes"]))
      """

  @app=sample:chess
  Scenario: A stated formula with time bounds and defined atoms
    Then the formula holds:
      """
      true U{0,20}[0,100s] (userMoved & (idle U{1}[0,3s] computerMoved))
      """

  @possible
  Scenario: The search may aim at the outcome
    When I tap "Save"
    Then I see "2 notes"

  Scenario: A goal with a bound
    Then I can find "Version" within 3 steps

  Scenario: A Given's words
    Given I see "Zebra"

  Scenario: Times and absences
    When I type "Milk" into "Title"
    And I tap "Save"
    Then I see "Note saved" for 2 seconds
    And I eventually see "1 note"
    And I do not see "Eggs" in the row with "Milk"
    And "Note saved" disappears within 6 seconds

  Scenario: A Python observation
    When later I tap "About"
    Then there are 2 texts or more
