# Laid over the user's settings at `read` and `edit`.
edit:
  # The one mode in which an edit touches only the file that its arguments name.
  mode: replace
