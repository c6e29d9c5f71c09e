"""A class as an LTI 1.3 tool of a course's site. All but `settings` needs the lti extra."""
