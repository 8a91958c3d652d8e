"""One supervised child process an account, and the hand-over of messages to and from it."""
