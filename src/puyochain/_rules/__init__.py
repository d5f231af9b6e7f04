"""Compiled code above the kernels: it checks what users pass, and calls the active kernel."""
