"""One folder for each feature. The core imports none of them: `assembly/features.py` lists them."""
