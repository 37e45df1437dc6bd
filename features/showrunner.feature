Feature: The showrunner
  The operator can steer the show from /control.

  Scenario: A cue is not read aloud while the model is down
    Given the LLM is down
    When the operator cues Sara with "パンの話をして"
    Then Sara does not say "パンの話"

  Scenario: An exact line is said as it was written
    When the operator gives John the exact line "五分で戻るね"
    Then John says "五分で戻るね"

  Scenario: The topic lasts the day, and a notice ten minutes
    When the operator sets the topic to "first jobs"
    And the operator posts the notice "Back at nine"
    Then the board shows "Back at nine"
    When 3 cycles pass
    Then the board shows "first jobs"
    And the board does not show "Back at nine"
