Feature: Contacts, with random latency, polling, toasts and a debounce

  Scenario: The filter narrows the list
    When I type "Zo" into "Filter"
    Then I see "Zoe" but not "Ada"

  Scenario: A tap meets the filtered list
    When I type "Zo" into "Filter"
    And I tap the first "View"
    Then I see "Card of Zoe"

  Scenario: A contact is added
    When I type "Dora" into "Name"
    And I tap "Add"
    Then I see "Saved" and "Dora"

  Scenario: A contact is deleted
    When I tap "Delete" in the row with "Ada"
    Then I do not see "Ada"

  Scenario: A deletion is undone
    When I tap "Delete" in the row with "Ada"
    And I tap "Undo"
    Then I see "Ada"

  @broken
  Scenario: A deletion is taken back
    When I tap "Delete" in the row with "Ben"
    Then I do not see "Ben"

  @broken
  Scenario: A button is dead
    When I tap "View" in the row with "Cleo"
    Then I see "Card of Cleo"
