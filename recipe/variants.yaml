device: [cpu, cuda129]
