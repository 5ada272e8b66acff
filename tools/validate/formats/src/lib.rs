//! The formats of text that Kubernetes checks: quantities, names, addresses and times.
