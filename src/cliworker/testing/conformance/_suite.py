"""The suite, from its parts."""

from cliworker.testing.conformance._access import Access
from cliworker.testing.conformance._approvals import Approvals
from cliworker.testing.conformance._endings import Endings
from cliworker.testing.conformance._project import Project
from cliworker.testing.conformance._sessions import Sessions
from cliworker.testing.conformance._turns import Turns


class Conformance(Project, Endings, Sessions, Approvals, Access, Turns):
    """Subclass it, with a name that pytest collects. The parts run from last to first."""
