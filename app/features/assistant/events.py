"""The events of this feature."""

from autoclawd.app.events import ExchangeChanged as ExchangeChanged
from autoclawd.app.events import ThreadRemoved as ThreadRemoved
