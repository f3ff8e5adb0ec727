"""The dragon and its fight. docs/internals/dimensions.md says where each rule is from."""
