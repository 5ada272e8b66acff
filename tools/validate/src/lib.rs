//! The API server's verdict on manifests, with no cluster.
