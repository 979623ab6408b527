@app=sample:chess
Feature: Chess

  @farlead.1
  Scenario: Open About and return
    Given I am on the "About" screen
    When I go back
    Then I am on the "Chess" screen

  @farlead.2
  Scenario: Open Settings and return
    Given I am on the "Settings" screen
    When I go back
    Then I am on the "Chess" screen

  @farlead.3
  Scenario: Pausing and resuming leaves the screen as it was
    Given I play a pawn
    And the computer replies within 10 seconds
    When I pause and resume the app
    Then the screen is unchanged

  @farlead.4
  Scenario: The device stays awake during a game
    When I tap "Start game"
    Then the device stays awake

  @farlead.5
  Scenario: Changed settings are remembered
    When I check "Show coordinates"
    And I restart the app
    And I go to the "Settings" screen
    Then "Show coordinates" is checked

  @farlead.6
  Scenario: Start a game and make a move
    When I tap "Start game"
    And I play a pawn
    Then I see "e4"

  @farlead.7
  Scenario: A second game starts with no moves
    Given I play a pawn
    When I tap "Start game"
    Then I see "No moves yet"

  @timing
  Scenario: The computer replies in time
    When I play a pawn
    Then the computer replies within 3 seconds
