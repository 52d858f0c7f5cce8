"""Small clusters with a known fault, or with none, in the words that Kubernetes' programs write."""
