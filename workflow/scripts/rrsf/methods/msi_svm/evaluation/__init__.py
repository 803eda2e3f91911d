"""The result tables of an SVM study."""
