Feature: A bookshop's catalogue in Directus

  Scenario Outline: A price is changed
    When I tap "Books"
    And I tap "<title>"
    And I type "<price>" into "Price"
    And I tap "check"
    Then I see "<price>" in the row with "<title>"

    Examples:
      | title | price |
      | Emma  | 15    |

    @more
    Examples:
      | title         | price |
      | Frankenstein  | 16    |
      | Dracula       | 17    |
      | The Histories | 19    |
      | Emma          | 23    |

  Scenario Outline: A folder is created
    When I tap the "folder" link
    And I tap "create_new_folder"
    And I type "<name>" into "Folder Name"
    And I tap "Save"
    Then I see the heading "<name>"

    Examples:
      | name     |
      | Invoices |

    @more
    Examples:
      | name      |
      | Contracts |
      | Posters   |
      | Receipts  |
      | Samples   |

  Scenario Outline: A comment is left
    When I tap "<author>"
    And I tap "Comments"
    And I type "<words>" into "Leave a comment"
    And I tap "Submit"
    Then I see "Admin User" and "<words>"

    Examples:
      | author      | words                  |
      | Jules Verne | Reorder before October |

    @more
    Examples:
      | author         | words                  |
      | Jane Austen    | Ask for a new portrait |
      | Mary Shelley   | Check the dates        |
      | Charles Darwin | Move to the window     |
      | Jane Austen    | Sold out twice         |

  @reads
  Scenario Outline: A profile shows its address
    When I tap the "people_alt" link
    And I tap "<name>"
    Then the "Email" field contains "<address>"

    Examples:
      | name   | address           |
      | Hopper | grace@example.com |

    @more
    Examples:
      | name   | address           |
      | Turing | alan@example.com  |
      | Grace  | grace@example.com |
      | Alan   | alan@example.com  |
      | Hopper | grace@example.com |

  @reads
  Scenario Outline: A record shows its fields
    When I tap "<collection>"
    And I tap "<record>"
    Then the "<field>" field contains "<value>"

    Examples:
      | collection | record | field | value |
      | Books      | Emma   | Price | 12    |

    @more
    Examples:
      | collection | record       | field | value |
      | Books      | Dracula      | Price | 11    |
      | Books      | Frankenstein | Stock | 7     |
      | Suppliers  | Paper Mill   | City  | Ghent |
      | Suppliers  | Old Quill    | City  | Porto |

  @reads
  Scenario Outline: Another list is opened
    When I tap "<collection>"
    Then I see "<record>" but not "Jules Verne"

    Examples:
      | collection | record       |
      | Books      | Frankenstein |

    @more
    Examples:
      | collection | record        |
      | Books      | Dracula       |
      | Suppliers  | Inkwell Press |
      | Suppliers  | Paper Mill    |
      | Books      | The Histories |
