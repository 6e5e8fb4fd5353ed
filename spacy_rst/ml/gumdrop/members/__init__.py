"""The base models of the three stacks of Yu et al. (2019). Each implements `Member`."""
