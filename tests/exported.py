"""Tables and helpers that the tests of several exports share."""

import csv
import io

from datasets import passengers

from svmdesk.data.plan.request import Request

EVERYTHING = Request(text=True, fill=True)
TABLES = {"two": passengers(), "three": passengers(("low", "mid'1", "top"))}


def predicted(analysis):
    return [
        analysis.points.classification.classes[place]
        for place in analysis.classifier.training_classes
    ]


def records(blocks):
    return list(csv.reader(io.StringIO("".join(blocks))))
