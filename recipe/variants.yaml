device: [cpu, cuda]
