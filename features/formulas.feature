Feature: The FARLEAD paper's scenarios as formulas
  Each stands at three levels of detail: (a) screens only, (b) with the kinds of action, (c) with their targets too.
  Any witness passes a formula, so those that describe a bug run on the sample with that bug switched on.
  Screens alone cannot tell Cancel from Save, so 9a and 9b have a witness with the bug off too.

  @farlead.1 @level.a @app=sample:chess
  Scenario: 1a. Open About and return
    Then the formula holds:
      """
      F([activity ~ "About"] & X([activity ~ "Main"]))
      """

  @farlead.1 @level.b @app=sample:chess
  Scenario: 1b. Open About and return
    Then the formula holds:
      """
      F([action = tap] & [activity ~ "About"] & X([action = back] & [activity ~ "Main"]))
      """

  @farlead.1 @level.c @app=sample:chess
  Scenario: 1c. Open About and return
    Then the formula holds:
      """
      F([action = tap] & [target ~ "About"] & [activity ~ "About"] & X([action = back] & [activity ~ "Main"]))
      """

  @farlead.2 @level.a @app=sample:chess
  Scenario: 2a. Open Settings and return
    Then the formula holds:
      """
      F([activity ~ "Settings"] & X([activity ~ "Main"]))
      """

  @farlead.2 @level.b @app=sample:chess
  Scenario: 2b. Open Settings and return
    Then the formula holds:
      """
      F([action = tap] & [activity ~ "Settings"] & X([action = back] & [activity ~ "Main"]))
      """

  @farlead.2 @level.c @app=sample:chess
  Scenario: 2c. Open Settings and return
    Then the formula holds:
      """
      F([action = tap] & [target ~ "Settings"] & [activity ~ "Settings"] & X([action = back] & [activity ~ "Main"]))
      """

  @farlead.3 @level.a @app=sample:chess
  Scenario: 3a. Pausing and resuming leaves the screen as it was
    Then the formula holds:
      """
      F([activity ~ "Game"] & X([screen = unchanged]))
      """

  @farlead.3 @level.b @app=sample:chess
  Scenario: 3b. Pausing and resuming leaves the screen as it was
    Then the formula holds:
      """
      F([action = tap] & [activity ~ "Game"] & X([action = pause_resume] & [screen = unchanged]))
      """

  @farlead.3 @level.c @app=sample:chess
  Scenario: 3c. Pausing and resuming leaves the screen as it was
    Then the formula holds:
      """
      F([action = tap] & [target ~ "Start game"] & [activity ~ "Game"] & X([action = pause_resume] & [screen = unchanged]))
      """

  @farlead.4 @level.a @app=sample:chess?bug=sleeps
  Scenario: 4a. The device may sleep during a game
    Then the formula holds:
      """
      F([activity ~ "Game"] & ![device = awake])
      """

  @farlead.4 @level.b @app=sample:chess?bug=sleeps
  Scenario: 4b. The device may sleep during a game
    Then the formula holds:
      """
      F([action = tap] & [activity ~ "Game"] & ![device = awake])
      """

  @farlead.4 @level.c @app=sample:chess?bug=sleeps
  Scenario: 4c. The device may sleep during a game
    Then the formula holds:
      """
      F([action = tap] & [target ~ "Start game"] & [activity ~ "Game"] & ![device = awake])
      """

  @farlead.5 @level.a @app=sample:chess
  Scenario: 5a. Changed settings are remembered
    Then the formula holds:
      """
      F([state = checked, of ~ "Sound"]
        & X F([activity ~ "Main"]
          & X F([state = checked, of ~ "Sound"])))
      """

  @farlead.5 @level.b @app=sample:chess
  Scenario: 5b. Changed settings are remembered
    Then the formula holds:
      """
      F([action = check] & [state = checked, of ~ "Sound"]
        & X F([action = back] & [activity ~ "Main"]
          & X F([action = tap] & [state = checked, of ~ "Sound"])))
      """

  @farlead.5 @level.c @app=sample:chess
  Scenario: 5c. Changed settings are remembered
    Then the formula holds:
      """
      F([action = check] & [target ~ "Sound"] & [state = checked, of ~ "Sound"]
        & X F([action = back] & [activity ~ "Main"]
          & X F([action = tap] & [target ~ "Settings"] & [state = checked, of ~ "Sound"])))
      """

  @farlead.6 @level.a @app=sample:chess
  Scenario: 6a. Start a game and make a move
    Then the formula holds:
      """
      F([activity ~ "Game"]
        & X F([text ~ "Moves made: 1"]))
      """

  @farlead.6 @level.b @app=sample:chess
  Scenario: 6b. Start a game and make a move
    Then the formula holds:
      """
      F([action = tap] & [activity ~ "Game"]
        & X F([action = tap] & [text ~ "Moves made: 1"]))
      """

  @farlead.6 @level.c @app=sample:chess
  Scenario: 6c. Start a game and make a move
    Then the formula holds:
      """
      F([action = tap] & [target ~ "Start game"] & [activity ~ "Game"]
        & X F([action = tap] & [target ~ "Board"] & [text ~ "Moves made: 1"]))
      """

  @farlead.7 @level.a @app=sample:chess?bug=old-moves
  Scenario: 7a. A second game shows the first one's moves
    Then the formula holds:
      """
      F([text ~ "Moves made: 1"]
        & X F([text ~ "Moves made: 0"] & ![text ~ "No moves yet"]))
      """

  @farlead.7 @level.b @app=sample:chess?bug=old-moves
  Scenario: 7b. A second game shows the first one's moves
    Then the formula holds:
      """
      F([action = tap] & [text ~ "Moves made: 1"]
        & X F([action = tap] & [text ~ "Moves made: 0"] & ![text ~ "No moves yet"]))
      """

  @farlead.7 @level.c @app=sample:chess?bug=old-moves
  Scenario: 7c. A second game shows the first one's moves
    Then the formula holds:
      """
      F([action = tap] & [target ~ "Board"] & [text ~ "Moves made: 1"]
        & X F([action = tap] & [target ~ "Start game"] & [text ~ "Moves made: 0"] & ![text ~ "No moves yet"]))
      """

  @farlead.8 @level.a @app=sample:notes?bug=no-black
  Scenario: 8a. The sketch palette has no black
    Then the formula holds:
      """
      F([activity ~ "Sketch"]
        & X F([text ~ "Pen colour"] & ![text ~ "Black"]))
      """

  @farlead.8 @level.b @app=sample:notes?bug=no-black
  Scenario: 8b. The sketch palette has no black
    Then the formula holds:
      """
      F([action = tap] & [activity ~ "Sketch"]
        & X F([action = tap] & [text ~ "Pen colour"] & ![text ~ "Black"]))
      """

  @farlead.8 @level.c @app=sample:notes?bug=no-black
  Scenario: 8c. The sketch palette has no black
    Then the formula holds:
      """
      F([action = tap] & [target ~ "Sketch"] & [activity ~ "Sketch"]
        & X F([action = tap] & [target ~ "Palette"] & [text ~ "Pen colour"] & ![text ~ "Black"]))
      """

  @farlead.9 @level.a @app=sample:notes?bug=saves-on-cancel
  Scenario: 9a. A cancelled note is created anyway
    Then the formula holds:
      """
      F([value != "", of ~ "Title"]
        & X([text ~ "1 note"]))
      """

  @farlead.9 @level.b @app=sample:notes?bug=saves-on-cancel
  Scenario: 9b. A cancelled note is created anyway
    Then the formula holds:
      """
      F([action = type] & [value != "", of ~ "Title"]
        & X([action = tap] & [text ~ "1 note"]))
      """

  @farlead.9 @level.c @app=sample:notes?bug=saves-on-cancel
  Scenario: 9c. A cancelled note is created anyway
    Then the formula holds:
      """
      F([action = type] & [target ~ "Title"] & [value != "", of ~ "Title"]
        & X([action = tap] & [target ~ "Cancel"] & [text ~ "1 note"]))
      """

  @timing @app=sample:chess
  Scenario: The timing example
    Then the formula holds:
      """
      true U{0,20}[0,100s] (userMoved & (idle U{1}[0,3s] computerMoved))
      """
