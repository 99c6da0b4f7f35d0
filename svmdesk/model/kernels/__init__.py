"""The kernels: a base class, one module for each kernel, and the registry that lists them."""
