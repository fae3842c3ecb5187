format_version: '2.0'
input_files: ['first.i', 'second.c']
properties:
  - property_file: ../properties/valid-memsafety.prp
    expected_verdict: true
options:
  language: C
  data_model: LP64
