{ replicas = 3 }
