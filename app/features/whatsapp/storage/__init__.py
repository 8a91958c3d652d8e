"""What is kept of WhatsApp."""
