log:
  level: debug
