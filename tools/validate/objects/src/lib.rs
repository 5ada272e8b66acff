//! Kubernetes objects as the API server reads and checks them.
