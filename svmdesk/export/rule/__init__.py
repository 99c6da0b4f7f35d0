"""The rule, in the file's units and at full precision, in the forms that other tools take."""
