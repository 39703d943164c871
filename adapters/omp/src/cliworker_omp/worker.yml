# Laid over the user's settings for each worker; their own files are not touched.
retry:
  # It would retry for minutes, and then switch to another model.
  maxRetries: 3
  modelFallback: false
contextPromotion:
  enabled: false
# Commands end with their turn.
async:
  enabled: false
bash:
  autoBackground:
    enabled: false
