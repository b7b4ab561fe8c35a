"""Drives the browser. Each folder imports only from those after it in this list:

forms, input, locate, content, tabs, page, policy.
"""
