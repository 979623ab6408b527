Feature: MLflow's tracking UI

  Scenario Outline: An experiment is created
    When I tap "Experiments"
    And I tap "Create"
    And I type "<name>" into "Experiment Name"
    And I tap "Create" in the dialog
    Then I see the "<name>" link

    Examples:
      | name     |
      | Forecast |

    @more
    Examples:
      | name      |
      | Fraud     |
      | Ranking   |
      | Demand    |
      | Retention |

  Scenario Outline: An experiment is deleted
    When I tap "Experiments"
    And I check the checkbox in the row with "<name>"
    And I tap "Delete"
    And I tap "Delete" in the dialog
    Then I see "<other>" but not "<name>"

    Examples:
      | name    | other   |
      | Sandbox | Pricing |

    @more
    Examples:
      | name    | other   |
      | Sandbox | Churn   |
      | Pricing | Churn   |
      | Pricing | Sandbox |
      | Churn   | Pricing |

  Scenario Outline: A model is registered
    When I tap the "Model training" button
    And I tap "Model registry"
    And I tap "Try it now"
    And I tap "Create Model"
    And I type "<name>" into "Model name"
    And I tap "Create" in the dialog
    Then I see the heading "<name>"

    Examples:
      | name           |
      | fraud-detector |

    @more
    Examples:
      | name       |
      | ranker     |
      | forecaster |
      | tagger     |
      | summarizer |

  @reads
  Scenario Outline: Searching narrows the experiments
    When I tap "Experiments"
    And I type "<words>" into "Search experiments" and press Enter
    Then I see "<name>" but not "<other>"

    Examples:
      | words | name    | other |
      | Pri   | Pricing | Churn |

    @more
    Examples:
      | words | name    | other   |
      | Chu   | Churn   | Pricing |
      | Sand  | Sandbox | Churn   |
      | cing  | Pricing | Sandbox |
      | box   | Sandbox | Pricing |

  @reads
  Scenario Outline: A taken name is refused
    When I tap "Experiments"
    And I tap "Create"
    And I type "<name>" into "Experiment Name"
    Then I see "already exists"

    Examples:
      | name  |
      | Churn |

    @more
    Examples:
      | name    |
      | Pricing |
      | Sandbox |
      | Default |
      | Churn   |

  @reads
  Scenario Outline: A run shows its figures
    When I tap the "Model training" button
    And I tap "<experiment>"
    And I tap the "<run>" link
    Then I see "<value>" in the row with "<figure>"

    Examples:
      | experiment | run    | figure   | value |
      | Churn      | forest | accuracy | 0.81  |

    @more
    Examples:
      | experiment | run      | figure   | value |
      | Churn      | baseline | accuracy | 0.71  |
      | Churn      | boosted  | accuracy | 0.91  |
      | Pricing    | linear   | accuracy | 0.71  |
      | Churn      | forest   | depth    | 4     |
