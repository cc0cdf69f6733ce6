"""The tour: the cloud turns onto its components, is flattened, and is rebuilt."""
