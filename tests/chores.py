"""Work for another process, which has to be able to import it."""

import os

from svmdesk.model.errors import InputError, Remedy


def refusing(progress):
    yield os.getpid()
    raise InputError("No.", Remedy("soft"))


def endless(progress):
    yield os.getpid()
    while True:
        progress(0.25)
