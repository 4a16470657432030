"""What AllenNLP's trainer is given besides the model: schedulers and callbacks."""
