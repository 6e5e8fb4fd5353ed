"""The steps that project.yml runs. They are not a public interface."""
