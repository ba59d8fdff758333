"""Why a reading under which a link is true may not be its author's."""
