"""Generic classes, without the cost of importing `typing`."""

__all__ = ["Generic", "T"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Generic, TypeVar

    T = TypeVar("T")
else:
    T = None

    class Generic:
        def __class_getitem__(cls, item):
            return cls
