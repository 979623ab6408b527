Feature: The faulty web app
  A tag names a fault under which its scenario must not pass.

  @counts-one-less @counts-ten-more
  Scenario: The counter counts
    When I type "Milk" into "Title"
    And I tap "Save"
    Then I see "1 item left"

  @dead-save @title-hidden @title-only-in-a-field @title-only-in-a-closed-list @server-refuses @two-saves @veil-over-save
  Scenario: A saved note is listed
    When I type "Milk" into "Title"
    And I tap "Save"
    Then I see "Milk"

  @error-flashes @error-comes-late
  Scenario: Saving gives no error
    When I type "Milk" into "Title"
    And I tap "Save"
    Then I do not see "Error"

  @delete-blanks-the-page @delete-crashes-the-server @only-delete-account
  Scenario: A deleted note is gone
    When I type "Milk" into "Title"
    And I tap "Save"
    And I tap "Delete"
    Then I do not see "Milk"

  @deletes-the-wrong-row
  Scenario: Only that note is deleted
    Given I type "Milk" into "Title"
    And I tap "Save"
    When I type "Eggs" into "Title"
    And I tap "Save"
    And I tap "Delete" in the row with "Eggs"
    Then I see "Milk"
    And I do not see "Eggs"

  @tap-blocks
  Scenario: Syncing is quick
    When I tap "Sync"
    Then I see "Synced" within 1 second

  @toast-too-short
  Scenario: The message stays long enough to read
    When I tap "Sync"
    Then I see "Synced" for 1.5 seconds

  @spinner-comes-late @spinner-comes-back @row-flickers @row-leaves-after-the-deadline @row-is-taken-back
  Scenario: Refreshing is quick
    When I tap "More options"
    And I tap "Tools"
    And I tap "History"
    And I tap "Refresh"
    Then I see "Latest" within 1.5 seconds
    And "Loading" disappears within 1.5 seconds

  @slow-first-time
  Scenario: Exporting is quick
    When I tap "Export"
    Then I see "Export ready" within 1 second

  @slow-first-time
  Scenario: Exporting is quick, though the search has been there first
    Given I can find "Nothing yet"
    And I go back
    And I tap "Export"
    Then I see "Export ready" within 1 second

  @forgets-settings
  Scenario: Settings are remembered
    When I check "Dark theme"
    And I restart the app
    And I go to the "Settings" screen
    Then "Dark theme" is checked

  @no-beta-switch @no-upgrade-button
  Scenario: Paid features are off
    When I tap "Settings"
    Then "Beta features" is not checked
    And "Upgrade" is disabled

  @no-licence
  Scenario: The licence can be found, though a comment box would echo it
    Then I can find "Free licence"

  @full-at-three @always
  Scenario: Saving always works
    When I type "Milk" into "Title"
    And I tap "Save"
    Then I see "Milk"
