format: jb-book
root: chapters/index
parts:
  - caption: The algorithms
    chapters:
      - file: chapters/setting
      - file: chapters/algorithms
      - file: chapters/context
  - caption: The proofs
    chapters:
      - file: chapters/tools
      - file: chapters/lemma1
      - file: chapters/first-proof
      - file: chapters/peeling
      - file: chapters/lemma2
      - file: chapters/lemma3
      - file: chapters/lemma4
      - file: chapters/theorem1
      - file: chapters/lemma6
      - file: chapters/lemma8
      - file: chapters/theorem2
      - file: chapters/theorem3
      - file: chapters/short-proof
      - file: chapters/every-alpha
      - file: chapters/variant
  - caption: The proofs at a glance
    chapters:
      - file: chapters/trusted
      - file: chapters/formal
      - file: chapters/proof-map
      - file: chapters/ledger
      - file: chapters/errata
  - caption: The experiments
    chapters:
      - file: chapters/synthetic-tables
      - file: chapters/movielens-tables
  - caption: In practice
    chapters:
      - file: chapters/choosing
      - file: chapters/sensitivity
      - file: chapters/long-run
      - file: chapters/own-problem
  - caption: Reference
    chapters:
      - file: chapters/api
      - file: chapters/speed
      - file: chapters/notation
      - file: chapters/paper-index
      - file: chapters/contributing
      - file: chapters/bibliography
