from django.db import models


class Product(models.Model):
    name = models.CharField(max_length=80)
    category = models.CharField(max_length=20, choices=[(c, c.title()) for c in ("books", "games", "tools")])
    price = models.DecimalField(max_digits=8, decimal_places=2, help_text="In euros, with tax.")
    in_stock = models.BooleanField(default=True)
    released = models.DateField(null=True, blank=True)
    description = models.TextField(blank=True)

    def __str__(self):
        return self.name
