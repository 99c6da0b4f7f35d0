"""Work for another process, which has to be able to import it."""

import os

from svmdesk.model.errors import InputError, Remedy


def refusing(watch):
    yield os.getpid()
    raise InputError("No.", Remedy("soft"))


def endless(watch):
    yield os.getpid()
    while True:
        watch(0.25)
