local replicas = 3;
{ unread:: replica }
