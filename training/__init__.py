"""Trains the two small networks that ship in kites_voice/hearing: python -m training FOLDER"""
