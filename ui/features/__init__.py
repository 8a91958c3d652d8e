"""Each feature's pages, settings panels, toasts and command-line views."""
