"""What joins torch networks to thinc: storage, optimisation and gradients."""
