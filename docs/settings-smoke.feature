Feature: A smoke test of the Android driver, on the system's Settings app in English

  Scenario: A screen can be opened and left
    When I tap "Battery"
    Then I am on the "Battery" screen
    When I go back
    Then I see "Notifications"

  Scenario: The runner finds its own way
    Then I can find "Android version"
