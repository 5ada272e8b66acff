// Nothing follows.
