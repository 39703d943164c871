"""The bridge for DeepSeek Harness: a plugin in plain JavaScript, and its installer."""
