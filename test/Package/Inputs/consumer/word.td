defvar Word = i24;
